//! `ipnet`: prefixes that keep their host bits, as `inet` does.

use crate::{
    layout::{Domain, Scalar},
    types::{IpPrefix, stored_as::stored_as},
};
use ipnet::{IpNet, Ipv4Net, Ipv6Net};

const SAME_LIMITS: &str = "both types keep a prefix no longer than its address";

impl From<IpNet> for IpPrefix {
    #[inline]
    fn from(net: IpNet) -> Self {
        Self::checked(net.addr(), net.prefix_len()).expect(SAME_LIMITS)
    }
}

impl From<IpPrefix> for IpNet {
    #[inline]
    fn from(prefix: IpPrefix) -> Self {
        Self::new(prefix.address(), prefix.prefix_len()).expect(SAME_LIMITS)
    }
}

stored_as!(varying IpNet as IpPrefix, Layout::Scalar(Scalar::IpPrefix), IpPrefix::from, |prefix| Some(prefix.into()));
stored_as!(
    varying Ipv4Net as IpNet,
    Layout::Narrowed(Scalar::IpPrefix, Domain::Ipv4),
    IpNet::V4,
    |net| if let IpNet::V4(net) = net { Some(net) } else { None }
);
stored_as!(
    varying Ipv6Net as IpNet,
    Layout::Narrowed(Scalar::IpPrefix, Domain::Ipv6),
    IpNet::V6,
    |net| if let IpNet::V6(net) = net { Some(net) } else { None }
);
