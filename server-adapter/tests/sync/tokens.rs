//! Tokens as other programs sign them.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::{Algorithm, EncodingKey, get_current_timestamp};
use serde_json::{Value, json};
use wallwalk_core::Place;
use wallwalk_server::net::{Pass, Secret};

const KEY: &[u8] = b"0123456789abcdef0123456789abcdef";

fn secret() -> Secret {
    Secret::new(KEY).unwrap()
}

/// A token for player 7 that is good for a minute, but for these claims.
fn signed(header: &Value, changes: &Value) -> String {
    let mut claims = json!({ "sub": "7", "exp": get_current_timestamp() + 60 });
    claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let text = [header, &claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let algorithm = match header["alg"].as_str() {
        Some("HS384") => Algorithm::HS384,
        Some("HS512") => Algorithm::HS512,
        _ => Algorithm::HS256,
    };
    let signature =
        jsonwebtoken::crypto::sign(text.as_bytes(), &EncodingKey::from_secret(KEY).unwrap(), algorithm);
    format!("{text}.{}", signature.unwrap())
}

fn verdict(secret: &Secret, changes: &Value) -> Result<u64, String> {
    let pass = secret.verify(&signed(&json!({ "alg": "HS256" }), changes));
    pass.map(|pass| pass.player).map_err(|cause| cause.to_string())
}

#[track_caller]
fn assert_refused(secret: &Secret, changes: &Value, cause: &str) {
    let verdict = verdict(secret, changes);
    assert!(verdict.as_ref().is_err_and(|told| told.contains(cause)), "{changes}: {verdict:?}");
}

#[test]
fn a_token_for_another_audience_does_not_join() {
    let (plain, east) = (secret(), secret().with_audience("east"));
    for aud in [
        json!("refresh"),
        json!(["refresh", "west"]),
        json!("East"),
        json!(""),
        json!([]),
        json!(5),
        json!({}),
    ] {
        assert_refused(&plain, &json!({ "aud": aud }), "this server has no audience");
        assert_refused(&east, &json!({ "aud": aud }), "this server's audience, `east`");
    }
    assert_refused(&east, &json!({}), "this server's audience, `east`");
    for aud in [json!("east"), json!(["west", "east"])] {
        assert_eq!(verdict(&east, &json!({ "aud": aud })), Ok(7));
    }
    let mut pass = Pass::new(u64::MAX, u64::MAX);
    (pass.groups, pass.at) = (vec![3], Some(Place::new(-1, 2, 255)));
    let token = east.sign(&pass);
    assert!(east.verify(&token) == Ok(pass) && plain.verify(&token).is_err());
}

#[test]
fn the_three_hmacs_are_taken_and_no_other_algorithm_or_critical_extension() {
    let verdict = |header| secret().verify(&signed(&header, &json!({}))).map(|pass| pass.player);
    for alg in ["HS256", "HS384", "HS512"] {
        assert_eq!(verdict(json!({ "alg": alg, "kid": "1", "tenant": 4 })), Ok(7));
    }
    for alg in ["none", "RS256", "ES256", "EdDSA", "hs256"] {
        assert!(verdict(json!({ "alg": alg })).unwrap_err().to_string().contains("needs a signed token"));
    }
    let critical = verdict(json!({ "alg": "HS256", "crit": ["tenant"], "tenant": 4 }));
    assert!(critical.unwrap_err().to_string().contains("`crit`"));
}

#[test]
fn a_clock_that_is_a_little_off_does_no_harm() {
    let now = get_current_timestamp();
    assert_eq!(verdict(&secret(), &json!({ "exp": now - 5 })), Ok(7));
    assert_eq!(verdict(&secret(), &json!({ "nbf": now + 25, "iat": now + 25 })), Ok(7));
    assert_refused(&secret(), &json!({ "exp": now - 30 }), "has expired");
    assert_refused(&secret(), &json!({ "exp": -1 }), "has expired");
    assert_refused(&secret(), &json!({ "nbf": now + 60 }), "not good yet");
    assert_refused(&secret(), &json!({ "nbf": "tomorrow" }), "`nbf` must be a number");
    assert_refused(&secret(), &json!({ "exp": null }), "has no `exp`");
}

#[test]
fn claims_may_be_any_form_of_number() {
    let soon = get_current_timestamp() as f64 + 60.5;
    for changes in [
        json!({ "sub": 7, "groups": [1, "2"], "iss": 9 }),
        json!({ "exp": soon, "nbf": 0.5 }),
        json!({ "exp": 1e30, "nbf": -1 }),
        json!({ "nbf": null, "aud": null, "groups": null, "at": null, "iss": { "name": "login" } }),
    ] {
        assert_eq!(verdict(&secret(), &changes), Ok(7), "{changes}");
    }
}
