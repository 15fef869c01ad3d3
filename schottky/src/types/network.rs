//! IP addresses, with and without a prefix length.

use super::{
    by_key::ordered_by,
    error::{Flaw, ValueError},
    stored_as::stored_as,
};
use crate::{
    ErrorKind,
    field::{prelude::*, sorted::ord_field},
    format::address::Address,
    layout::{Domain, Scalar},
};
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// PostgreSQL's `inet`: an address with a prefix length. It keeps its host bits.
///
/// Values sort by family, then by network, with a network before its subnets, then by address.
///
/// ```
/// # use schottky::types::IpPrefix;
/// let host = IpPrefix::new([10, 9, 9, 9].into(), 8)?;
/// assert_eq!(host.to_string(), "10.9.9.9/8");
/// assert!(host < "10.0.0.1".parse()?);
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone, Copy)]
pub struct IpPrefix {
    address: IpAddr,
    len: u8,
}

impl IpPrefix {
    pub(super) const TOO_LONG: Flaw = Flaw::domain("a prefix length is at most 32 for IPv4, and 128 for IPv6");

    #[inline]
    pub(super) fn checked(address: IpAddr, len: u8) -> Result<Self, Flaw> {
        if len <= Self::from(address).len { Ok(Self { address, len }) } else { Err(Self::TOO_LONG) }
    }

    /// The address with this prefix length.
    ///
    /// ```
    /// assert_eq!(schottky::types::IpPrefix::new([10, 0, 0, 7].into(), 8)?.to_string(), "10.0.0.7/8");
    /// # Ok::<(), schottky::types::ValueError>(())
    /// ```
    ///
    /// # Errors
    /// If the prefix is longer than the address.
    pub fn new(address: IpAddr, prefix_len: u8) -> Result<Self, ValueError> {
        Self::checked(address, prefix_len).map_err(|flaw| flaw.of("IP prefix", format_args!("{address}/{prefix_len}")))
    }

    /// The address, with its host bits.
    #[must_use]
    pub const fn address(self) -> IpAddr {
        self.address
    }

    /// How many leading bits name the network.
    #[must_use]
    pub const fn prefix_len(self) -> u8 {
        self.len
    }

    /// The address, if the prefix is all of it.
    #[inline]
    pub(super) fn to_host(self) -> Option<IpAddr> {
        (self.len == Self::from(self.address).len).then_some(self.address)
    }

    #[inline(always)]
    fn parts(self) -> Address {
        match self.address {
            IpAddr::V4(address) => Address { width: 4, bits: u128::from(address.to_bits()) << 96, len: self.len },
            IpAddr::V6(address) => Address { width: 16, bits: address.to_bits(), len: self.len },
        }
    }
}

/// The prefix of full length.
impl From<IpAddr> for IpPrefix {
    #[inline]
    fn from(address: IpAddr) -> Self {
        Self { address, len: if address.is_ipv4() { 32 } else { 128 } }
    }
}

ordered_by!([] IpPrefix, |a, b| {
    let rank = |parts: Address| (parts.width, parts.network(), parts.len, parts.bits);
    rank(a.parts()).cmp(&rank(b.parts()))
});

impl Field for IpPrefix {
    const LAYOUT: Layout = Layout::Scalar(Scalar::IpPrefix);
    operand!(by value);

    #[inline]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        self.parts().write(sink, style);
    }
}

impl<'de, M> ReadField<'de, M> for IpPrefix {
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, _: &mut M, style: Style) -> Result<Self, Fault> {
        let Address { width, bits, len } = Address::read(reader, style)?;
        let address =
            if width == 4 { Ipv4Addr::from_bits((bits >> 96) as u32).into() } else { Ipv6Addr::from_bits(bits).into() };
        Ok(Self { address, len })
    }
}

/// PostgreSQL's `cidr`: a prefix with no host bits. It sorts as [`IpPrefix`] does.
///
/// ```
/// # use schottky::types::Network;
/// assert_eq!("2001:db8::/32".parse::<Network>()?.prefix_len(), 32);
/// assert!(Network::new([10, 0, 0, 1].into(), 8).is_err());
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Network(IpPrefix);

impl Network {
    #[inline]
    pub(super) fn checked(prefix: IpPrefix) -> Result<Self, Flaw> {
        let host_bits = Flaw::domain("the host bits, past the prefix length, must be zero");
        if prefix.parts().bits == prefix.parts().network() { Ok(Self(prefix)) } else { Err(host_bits) }
    }

    /// The network that starts at `address`.
    ///
    /// ```
    /// use schottky::types::Network;
    ///
    /// assert_eq!(Network::new([10, 0, 0, 0].into(), 8)?.to_string(), "10.0.0.0/8");
    /// assert!(Network::new([10, 0, 0, 7].into(), 8).is_err());
    /// # Ok::<(), schottky::types::ValueError>(())
    /// ```
    ///
    /// # Errors
    /// If the prefix is longer than the address, or a bit past it is set.
    pub fn new(address: IpAddr, prefix_len: u8) -> Result<Self, ValueError> {
        IpPrefix::checked(address, prefix_len)
            .and_then(Self::checked)
            .map_err(|flaw| flaw.of("network", format_args!("{address}/{prefix_len}")))
    }

    /// The first address.
    #[must_use]
    pub const fn address(self) -> IpAddr {
        self.0.address
    }

    /// How many leading bits name the network.
    #[must_use]
    pub const fn prefix_len(self) -> u8 {
        self.0.len
    }
}

impl From<Network> for IpPrefix {
    #[inline]
    fn from(network: Network) -> Self {
        network.0
    }
}

/// Refuses host bits.
impl TryFrom<IpPrefix> for Network {
    type Error = ValueError;

    fn try_from(prefix: IpPrefix) -> Result<Self, ValueError> {
        Self::new(prefix.address, prefix.len)
    }
}

impl Field for Network {
    const LAYOUT: Layout = Layout::Scalar(Scalar::Network);
    operand!(by value);

    #[inline]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        self.0.write_plain(sink, style);
    }
}

impl<'de, M> ReadField<'de, M> for Network {
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        let start = *reader;
        Self::checked(<IpPrefix as ReadField<M>>::read_field(reader, mode, style)?)
            .map_err(|_| start.fault(ErrorKind::OutOfDomain))
    }
}

stored_as!(varying IpAddr as IpPrefix, Layout::Scalar(Scalar::IpAddress), IpPrefix::from, IpPrefix::to_host);
stored_as!(
    varying Ipv4Addr as IpAddr,
    Layout::Narrowed(Scalar::IpAddress, Domain::Ipv4),
    IpAddr::V4,
    |address| if let IpAddr::V4(address) = address { Some(address) } else { None }
);
stored_as!(
    varying Ipv6Addr as IpAddr,
    Layout::Narrowed(Scalar::IpAddress, Domain::Ipv6),
    IpAddr::V6,
    |address| if let IpAddr::V6(address) = address { Some(address) } else { None }
);
ord_field!(Network, IpAddr, Ipv4Addr, Ipv6Addr);
