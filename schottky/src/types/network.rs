//! IP addresses, with and without a prefix length.

use super::{
    by_key::ordered_by,
    error::{Flaw, ValueError},
    stand_in::stand_in,
};
use crate::{
    ErrorKind,
    error::Fault,
    field::{
        Field,
        layout::{Domain, Layout, Scalar},
        operand,
        read::ReadField,
        reader::Reader,
        sink::Sink,
        style::Style,
    },
};
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr};

const V4: u8 = 4;
const V6: u8 = 6;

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

    /// The address in the top bits.
    #[inline(always)]
    fn bits(self) -> u128 {
        match self.address {
            IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
            IpAddr::V6(address) => address.to_bits(),
        }
    }

    #[inline(always)]
    fn network_bits(self) -> u128 {
        self.bits() & !u128::MAX.checked_shr(self.len.into()).unwrap_or(0)
    }

    #[inline(always)]
    fn network_bytes(self) -> usize {
        self.len.div_ceil(8).into()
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
    let rank = |prefix: &Self| (prefix.address.is_ipv6(), prefix.network_bits(), prefix.len, prefix.bits());
    rank(a).cmp(&rank(b))
});

impl Field for IpPrefix {
    const LAYOUT: Layout = Layout::Scalar(Scalar::IpPrefix);
    operand!(by value);

    #[inline]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        let mask = style.mask();
        sink.tag(style);
        sink.put([if self.address.is_ipv4() { V4 } else { V6 }], mask);
        sink.string(&self.network_bits().to_be_bytes()[..self.network_bytes()], mask);
        sink.put([self.len], mask);
        match self.address {
            IpAddr::V4(address) => sink.put(address.octets(), mask),
            IpAddr::V6(address) => sink.put(address.octets(), mask),
        }
    }
}

/// Reads the family, and gives the bytes in its addresses.
#[inline]
fn read_width(reader: &mut Reader<'_>, mask: u8) -> Result<usize, Fault> {
    let start = *reader;
    match reader.byte(mask)? {
        V4 => Ok(4),
        V6 => Ok(16),
        _ => Err(start.fault(ErrorKind::OutOfDomain)),
    }
}

impl<'de, M> ReadField<'de, M> for IpPrefix {
    fn read_field(reader: &mut Reader<'de>, _: &mut M, style: Style) -> Result<Self, Fault> {
        let mask = style.mask();
        reader.tag(style)?;
        let start = *reader;
        let width = read_width(reader, mask)?;
        let (mut network, mut network_bytes) = ([0; 16], 0);
        reader.escaped(mask, |reader| {
            while network_bytes < width && !reader.at_end() {
                network[network_bytes] = reader.byte(0)?;
                network_bytes += 1;
            }
            Ok(())
        })?;
        let len = reader.byte(mask)?;
        let address = if width == 4 { reader.array::<4>(mask)?.into() } else { reader.array::<16>(mask)?.into() };
        let prefix = Self::checked(address, len).map_err(|_| start.fault(ErrorKind::OutOfDomain))?;
        if (prefix.network_bytes(), prefix.network_bits()) != (network_bytes, u128::from_be_bytes(network)) {
            return Err(start.fault(ErrorKind::NotCanonical));
        }
        Ok(prefix)
    }
}

/// Steps over the payload of any of these types.
pub(crate) fn skip(reader: &mut Reader<'_>, mask: u8) -> Result<(), Fault> {
    let width = read_width(reader, mask)?;
    reader.skip_escaped(mask)?;
    reader.skip(1 + width)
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
        if prefix.bits() == prefix.network_bits() { Ok(Self(prefix)) } else { Err(host_bits) }
    }

    /// The network that starts at `address`.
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
        sink.field(&self.0, style);
    }
}

impl<'de, M> ReadField<'de, M> for Network {
    fn read_field(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        let start = *reader;
        Self::checked(reader.field::<IpPrefix, M>(mode, style)?).map_err(|_| start.fault(ErrorKind::OutOfDomain))
    }
}

stand_in!(varying IpAddr as IpPrefix, Layout::Scalar(Scalar::IpAddress), IpPrefix::from, IpPrefix::to_host);
stand_in!(
    varying Ipv4Addr as IpAddr,
    Layout::Narrowed(Scalar::IpAddress, Domain::Ipv4),
    IpAddr::V4,
    |address| if let IpAddr::V4(address) = address { Some(address) } else { None }
);
stand_in!(
    varying Ipv6Addr as IpAddr,
    Layout::Narrowed(Scalar::IpAddress, Domain::Ipv6),
    IpAddr::V6,
    |address| if let IpAddr::V6(address) = address { Some(address) } else { None }
);
