//! Who a player is, in a token that the game signs: a JSON Web Token (RFC 7519) with HS256.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;
use wallwalk_core::Place;
use wallwalk_core::zone::MAX_GROUPS;

/// The fewest bytes in a secret, as RFC 7518 asks for HS256.
pub const MIN_SECRET_BYTES: usize = 32;

/// Why a secret or a token was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TokenError(String);

fn refused(cause: &str) -> TokenError {
    TokenError(cause.into())
}

/// What a token says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pass {
    /// The player's id: the claim `sub`.
    pub player: u64,
    /// The claim `exp`, in seconds since 1970. It is checked on joining only.
    pub expires: u64,
    /// The player's groups: the claim `groups`.
    pub groups: Vec<u64>,
    /// Where the player appears, if not at the server's own spawn: the claim `at`, as `[x, y, metres]`.
    pub at: Option<Place>,
}

impl Pass {
    /// A pass that is good for this many seconds from now.
    pub fn new(player: u64, seconds: u64) -> Self {
        Self { player, expires: unix_time().saturating_add(seconds), groups: Vec::new(), at: None }
    }
}

/// What a game and its servers share, to sign tokens and to check them.
///
/// ```
/// use wallwalk_server::net::{Pass, Secret};
/// let secret = Secret::new(b"at least thirty-two bytes, kept from players")?;
/// let token = secret.sign(&Pass::new(7, 60));
/// assert_eq!(secret.verify(&token)?.player, 7);
/// # Ok::<(), wallwalk_server::net::TokenError>(())
/// ```
#[derive(Clone)]
pub struct Secret(Hmac<Sha256>);

impl Secret {
    /// Fails for fewer than [`MIN_SECRET_BYTES`].
    pub fn new(bytes: &[u8]) -> Result<Self, TokenError> {
        let mac = Hmac::new_from_slice(bytes).ok().filter(|_| bytes.len() >= MIN_SECRET_BYTES);
        let count = bytes.len();
        mac.map(Self)
            .ok_or_else(|| TokenError(format!("the secret has {count} bytes, and needs {MIN_SECRET_BYTES}")))
    }

    /// A token for a player to join with.
    pub fn sign(&self, pass: &Pass) -> String {
        // Ids are strings, since many JSON readers cannot hold 64 bits in a number.
        let mut claims = json!({ "sub": pass.player.to_string(), "exp": pass.expires });
        if !pass.groups.is_empty() {
            claims["groups"] = pass.groups.iter().map(u64::to_string).collect();
        }
        if let Some(at) = pass.at {
            claims["at"] = json!([at.x, at.y, at.metres()]);
        }
        let parts = [json!({ "alg": "HS256", "typ": "JWT" }), claims];
        let signed = parts.map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let signature = self.0.clone().chain_update(&signed).finalize().into_bytes();
        format!("{signed}.{}", URL_SAFE_NO_PAD.encode(signature))
    }

    /// What a token says. Fails unless this secret signed it, and it is good now.
    pub fn verify(&self, token: &str) -> Result<Pass, TokenError> {
        let malformed = || refused("this server needs a signed token: a JWT with HS256");
        let decode = |part: &str| URL_SAFE_NO_PAD.decode(part).map_err(|_| malformed());
        let (signed, signature) = token.trim().rsplit_once('.').ok_or_else(malformed)?;
        let (header, claims) = signed.split_once('.').ok_or_else(malformed)?;
        let mac = self.0.clone().chain_update(signed);
        mac.verify_slice(&decode(signature)?)
            .map_err(|_| refused("the token's signature is not this server's"))?;

        let parse = |part| serde_json::from_slice::<Value>(&decode(part)?).map_err(|_| malformed());
        let (header, claims) = (parse(header)?, parse(claims)?);
        if header["alg"] != "HS256" {
            return Err(malformed());
        }
        let now = unix_time() as f64;
        let expires = claims["exp"].as_f64().ok_or_else(|| refused("the token has no `exp`"))?;
        if expires <= now {
            return Err(refused("the token has expired"));
        }
        if claims["nbf"].as_f64().is_some_and(|start| start > now) {
            return Err(refused("the token is not good yet"));
        }
        Ok(Pass {
            player: id(&claims["sub"])
                .ok_or_else(|| refused("the token's `sub` must be a player's id in decimal"))?,
            expires: expires as u64,
            groups: optional(&claims["groups"], groups, "`groups` must be a list of at most 256 ids")?
                .unwrap_or_default(),
            at: optional(&claims["at"], place, "`at` must be [x, y, metres]")?,
        })
    }
}

fn optional<T>(value: &Value, read: fn(&Value) -> Option<T>, rule: &str) -> Result<Option<T>, TokenError> {
    (!value.is_null())
        .then(|| read(value).ok_or_else(|| TokenError(format!("the token's {rule}"))))
        .transpose()
}

fn id(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

fn groups(value: &Value) -> Option<Vec<u64>> {
    value.as_array().filter(|groups| groups.len() <= MAX_GROUPS)?.iter().map(id).collect()
}

fn place(value: &Value) -> Option<Place> {
    let (x, y, metres) = serde_json::from_value(value.clone()).ok()?;
    Place::from_metres(x, y, metres).ok()
}

fn unix_time() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}
