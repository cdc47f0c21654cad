//! JSON Web Tokens. A player's token holds all there is to know of them, so no instance holds a login.

use std::time::Duration;

use axum::http::StatusCode;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, get_current_timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::protocol::{Guest, HexColour, Name, Player};
use crate::refusal::Refusal;
use crate::store::RoomId;

const ALGORITHM: Algorithm = Algorithm::HS256;
const PLAYER_LIFETIME: Duration = Duration::from_secs(30 * 86_400);
const OWNER_KEY_LIFETIME: Duration = Duration::from_secs(86_400);

/// The audience names the world and the use, so that no token serves for another.
#[derive(Serialize, Deserialize)]
struct Claims<T> {
    sub: String,
    aud: String,
    exp: u64,
    #[serde(flatten)]
    rest: T,
}

#[derive(Serialize, Deserialize)]
struct Looks {
    name: Name,
    colour: HexColour,
}

/// A player who has shown a good token.
#[derive(Clone, Debug)]
pub(crate) struct Bearer {
    pub player: Player,
    expires: u64,
}

impl Bearer {
    /// A socket can outlast the token that opened it.
    pub fn check_expiry(&self) -> Result<(), Refusal> {
        if self.expires < get_current_timestamp() { Err(expired()) } else { Ok(()) }
    }
}

fn expired() -> Refusal {
    Refusal::new(StatusCode::UNAUTHORIZED, "the token has expired")
}

/// Signs and checks the tokens of one world.
pub struct Tokens {
    world: String,
    encoding: EncodingKey,
    decoding: DecodingKey,
}

impl Tokens {
    /// The tokens of the world with this prefix, unless the secret is empty.
    pub fn new(world: &str, secret: &[u8]) -> Option<Self> {
        let (encoding, decoding) =
            (EncodingKey::from_secret(secret).ok()?, DecodingKey::from_secret(secret).ok()?);
        Some(Self { world: world.into(), encoding, decoding })
    }

    /// The link, on the site at `origin`, that makes whoever opens it within a day an owner of `main`. The key is
    /// in the fragment, which browsers do not send, so it is in no proxy's log.
    pub fn owner_link(&self, origin: &str, room: &RoomId) -> String {
        let key = self.sign("owner", room.to_string(), OWNER_KEY_LIFETIME, ());
        let path = if room.is_main() { String::new() } else { format!("rooms/{room}") };
        format!("{}/{path}#owner={key}", origin.trim_end_matches('/'))
    }

    pub(crate) fn secret(&self) -> &[u8] {
        self.encoding.as_bytes()
    }

    pub(crate) fn check_owner_key(&self, key: &str, room: &RoomId) -> Result<(), Refusal> {
        let claims = self.verify::<()>("owner", key).ok().filter(|claims| claims.sub == room.as_str());
        claims
            .map(drop)
            .ok_or_else(|| Refusal::forbidden("the owner's link has expired, or is not for this room"))
    }

    pub(crate) fn issue(&self, player: Player) -> Guest {
        let looks = Looks { name: player.name.clone(), colour: player.colour };
        Guest { token: self.sign("player", player.id.clone(), PLAYER_LIFETIME, looks), player }
    }

    pub(crate) fn bearer(&self, token: &str) -> Result<Bearer, Refusal> {
        let Claims { sub, exp, rest: Looks { name, colour }, .. } = self.verify("player", token)?;
        Ok(Bearer { player: Player { id: sub, name, colour }, expires: exp })
    }

    fn sign(&self, role: &str, sub: String, lifetime: Duration, rest: impl Serialize) -> String {
        let (aud, exp) = (self.audience(role), get_current_timestamp() + lifetime.as_secs());
        jsonwebtoken::encode(&Header::new(ALGORITHM), &Claims { sub, aud, exp, rest }, &self.encoding)
            .expect("the key suits the algorithm")
    }

    fn verify<T: DeserializeOwned>(&self, role: &str, token: &str) -> Result<Claims<T>, Refusal> {
        let mut validation = Validation::new(ALGORITHM);
        validation.leeway = 0;
        validation.set_audience(&[self.audience(role)]);
        match jsonwebtoken::decode(token, &self.decoding, &validation) {
            Ok(token) => Ok(token.claims),
            Err(error) if matches!(error.kind(), ErrorKind::ExpiredSignature) => Err(expired()),
            Err(_) => Err(Refusal::new(StatusCode::UNAUTHORIZED, "the token is not one of this server's")),
        }
    }

    fn audience(&self, role: &str) -> String {
        format!("{}/{role}", self.world)
    }
}

/// Bytes that no one can guess.
pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has random numbers");
    bytes
}

/// `N` small letters and digits that no one can guess, with five bits in each.
pub(crate) fn random_id<const N: usize>() -> String {
    random_bytes::<N>()
        .iter()
        .map(|byte| char::from(b"abcdefghijkmnpqrstuvwxyz23456789"[usize::from(byte % 32)]))
        .collect()
}
