//! IP addresses and prefixes.

use super::{scanner::Scanner, text, text_form};
use crate::types::{IpPrefix, Network, error::Flaw};
use core::{
    fmt::{self, Write},
    net::{IpAddr, Ipv4Addr},
};

fn parse_prefix(text: &str) -> Result<IpPrefix, Flaw> {
    let form = Flaw::syntax("expected a whole IPv4 or IPv6 address with no zone, then optionally `/` and a length");
    let mut scanner = Scanner::new(text);
    let address: IpAddr = scanner.take_while(|next| next != '/').parse().map_err(|_| form)?;
    if !scanner.eat("/") {
        return Ok(address.into());
    }
    let len = scanner.number(1).filter(|_| scanner.is_done()).ok_or(form)?;
    IpPrefix::checked(address, len.try_into().map_err(|_| IpPrefix::TOO_LONG)?)
}

fn print_address(address: IpAddr, out: &mut dyn Write) -> fmt::Result {
    match address {
        // PostgreSQL still has the dotted form for IPv4-compatible addresses, which Rust has dropped.
        IpAddr::V6(address) if (1 << 16..1 << 32).contains(&address.to_bits()) => {
            write!(out, "::{}", Ipv4Addr::from_bits(address.to_bits() as u32))
        }
        _ => write!(out, "{address}"),
    }
}

fn print_with_length(prefix: IpPrefix, out: &mut dyn Write) -> fmt::Result {
    print_address(prefix.address(), out)?;
    write!(out, "/{}", prefix.prefix_len())
}

text!(IpPrefix, "IP prefix", |text| parse_prefix(text), |prefix, out| match prefix.to_host() {
    Some(address) => print_address(address, out),
    None => print_with_length(*prefix, out),
});
text!(Network, "network", |text| Self::checked(parse_prefix(text)?), |network, out| {
    print_with_length((*network).into(), out)
});
text_form!(IpPrefix, Network);
