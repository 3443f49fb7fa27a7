//! Who a player is, in a token that the game signs: a JSON Web Token (RFC 7519) with HS256, HS384 or HS512.

use std::time::{SystemTime, UNIX_EPOCH};

use jsonwebtoken::crypto::{CryptoProvider, rust_crypto};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{AlgorithmFamily, DecodingKey, EncodingKey, Header, Validation};
use serde_json::{Value, json};
use wallwalk_core::Place;
use wallwalk_core::zone::MAX_GROUPS;

/// The fewest bytes in a secret, as RFC 7518 asks for HS256.
pub const MIN_SECRET_BYTES: usize = 32;
/// How many seconds the signer's clock may be ahead or behind.
const CLOCK_SKEW: f64 = 30.0;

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

/// What a token is for, if not for a player: the claim `scope`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Reading `/metrics`: `wallwalk-metrics`.
    Metrics,
    /// That, and all that `wallwalk admin` does: `wallwalk-admin`.
    Admin,
}

impl Scope {
    const fn name(self) -> &'static str {
        match self {
            Self::Metrics => "wallwalk-metrics",
            Self::Admin => "wallwalk-admin",
        }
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
pub struct Secret {
    keys: (EncodingKey, DecodingKey),
    audience: Option<String>,
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Secret").field("audience", &self.audience).finish_non_exhaustive()
    }
}

impl Secret {
    /// A secret with no audience, which refuses any token that has one. Fails for fewer than [`MIN_SECRET_BYTES`].
    pub fn new(bytes: &[u8]) -> Result<Self, TokenError> {
        let keys = EncodingKey::from_secret(bytes).ok().zip(DecodingKey::from_secret(bytes).ok());
        let keys = keys.filter(|_| bytes.len() >= MIN_SECRET_BYTES).ok_or_else(|| {
            TokenError(format!("the secret has {} bytes, and needs {MIN_SECRET_BYTES}", bytes.len()))
        })?;
        // If the game links the library's other backend too, it chooses neither, and would panic.
        if CryptoProvider::try_get_default().is_none() {
            let _ = rust_crypto::DEFAULT_PROVIDER.install_default();
        }
        Ok(Self { keys, audience: None })
    }

    /// Signs tokens with this name as their `aud`, and takes only those whose `aud` has it.
    #[must_use]
    pub fn with_audience(self, name: impl Into<String>) -> Self {
        Self { audience: Some(name.into()), ..self }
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
        self.sign_claims(claims)
    }

    /// A token for an operator, good for so many seconds. No player can join with it.
    pub fn sign_for(&self, scope: Scope, seconds: u64) -> String {
        self.sign_claims(json!({ "scope": scope.name(), "exp": unix_time().saturating_add(seconds) }))
    }

    /// Whether a token is good, as [`verify`](Self::verify) judges that, and for this scope.
    pub fn grants(&self, token: &str, scope: Scope) -> bool {
        self.claims(token)
            .is_ok_and(|claims| [scope, Scope::Admin].iter().any(|it| claims["scope"] == it.name()))
    }

    fn sign_claims(&self, mut claims: Value) -> String {
        if let Some(audience) = &self.audience {
            claims["aud"] = json!(audience);
        }
        jsonwebtoken::encode(&Header::default(), &claims, &self.keys.0).expect("HS256 signs any JSON")
    }

    /// What a token says. Fails unless this secret signed it for this audience, and it is good now, give or take 30 s.
    pub fn verify(&self, token: &str) -> Result<Pass, TokenError> {
        let claims = self.claims(token)?;
        Ok(Pass {
            player: id(&claims["sub"])
                .ok_or_else(|| refused("the token's `sub` must be a player's id in decimal"))?,
            expires: claims["exp"].as_f64().unwrap_or_default() as u64,
            groups: optional(&claims["groups"], groups, "`groups` must be a list of at most 256 ids")?
                .unwrap_or_default(),
            at: optional(&claims["at"], place, "`at` must be [x, y, metres]")?,
        })
    }

    fn claims(&self, token: &str) -> Result<Value, TokenError> {
        let mut validation = Validation::new_for_family(AlgorithmFamily::Hmac);
        validation.aud = self.audience.clone().map(|name| [name].into());
        validation.set_required_spec_claims(self.audience.as_ref().map(|_| "aud").as_slice());
        // The library reads times only as `u64`, and JSON's numbers are more than those.
        validation.validate_exp = false;
        let decoded = jsonwebtoken::decode::<Value>(token.trim(), &self.keys.1, &validation);
        let claims = decoded.map_err(|cause| self.explain(token.trim(), cause.kind()))?.claims;

        let now = unix_time() as f64;
        let expires = claims["exp"].as_f64().ok_or_else(|| refused("the token has no `exp`"))?;
        if expires <= now - CLOCK_SKEW {
            return Err(refused("the token has expired"));
        }
        let start = optional(&claims["nbf"], Value::as_f64, "`nbf` must be a number")?;
        if start.is_some_and(|start| start > now + CLOCK_SKEW) {
            return Err(refused("the token is not good yet"));
        }
        Ok(claims)
    }

    fn explain(&self, token: &str, cause: &ErrorKind) -> TokenError {
        let is_critical = || jsonwebtoken::decode_header(token).is_ok_and(|header| header.crit.is_some());
        match cause {
            ErrorKind::InvalidSignature => refused("the token's signature is not this server's"),
            ErrorKind::InvalidAudience
            | ErrorKind::MissingRequiredClaim(_)
            | ErrorKind::InvalidClaimFormat(_) => match &self.audience {
                Some(name) => {
                    TokenError(format!("the token's `aud` must name this server's audience, `{name}`"))
                }
                None => refused("the token has an `aud`, and this server has no audience"),
            },
            ErrorKind::InvalidToken if is_critical() => {
                refused("the token's `crit` names an extension that this server does not know")
            }
            _ => refused("this server needs a signed token: a JWT with a signature by HS256, HS384 or HS512"),
        }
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
