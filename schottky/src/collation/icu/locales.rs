//! What the pinned ICU4X data holds, as lists that a constant can search. The tests hold them to the data.

macro_rules! icu_names {
    ($($language:literal)*) => {
        &[$(concat!("icu:", $language)),*]
    };
}

/// Languages with an order of their own.
pub(super) const TAILORED: &[&str] = icu_names! {
    "af" "am" "ar" "as" "az" "be" "bg" "blo" "bn" "br" "bs" "ceb" "chr" "cs" "cy" "da" "dsb" "ee" "el" "eo" "es" "et"
    "fa" "fi" "fil" "fo" "fy" "gl" "gu" "ha" "he" "hi" "hr" "hsb" "hu" "hy" "ig" "is" "ja" "ka" "kk" "km" "kn" "ko"
    "kok" "ku" "ky" "lo" "lt" "lv" "mk" "ml" "mn" "mr" "mt" "my" "nb" "ne" "nn" "no" "nso" "om" "or" "pa" "pl" "ps"
    "ro" "ru" "si" "sk" "sl" "sq" "sr" "sv" "ta" "te" "th" "tk" "tn" "to" "tr" "ug" "uk" "ur" "uz" "vi" "wo" "yo"
    "yue" "zh"
};

/// Languages for which CLDR says that the root order is right. The data cannot tell them from unknown ones.
pub(super) const UNTAILORED: &[&str] = icu_names! {
    "und" "ca" "de" "en" "ff" "fr" "ga" "id" "it" "lb" "ms" "nl" "pt" "sw" "xh" "zu"
};

/// The scripts that a tag may name. With any other, ICU4X drops the language's order.
pub(super) const SCRIPTS: &str = "\
    az-Latn bs-Cyrl bs-Latn ff-Adlm ff-Latn kk-Arab kk-Cyrl kok-Deva ku-Latn pa-Guru sr-Cyrl sr-Latn uz-Latn \
    yue-Hans yue-Hant zh-Hans zh-Hant";

/// ISO 3166-1, and the other regions that CLDR has locales for.
pub(super) const REGIONS: &str = "\
    001 150 419 AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS BT \
    BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CQ CR CU CV CW CX CY CZ DE DG DJ DK DM DO DZ EA EC EE EG EH ER \
    ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU IC ID IE IL \
    IM IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME \
    MF MG MH MK ML MM MN MO MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH \
    PK PL PM PN PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC \
    TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS XK YE YT ZA ZM ZW";

/// Regions in which a language has another script or another order, which the data lacks.
pub(super) const MISSING_REGIONS: &str = "\
    az-IQ az-IR az-RU fa-AF ha-CM ha-SD ku-AM ku-AZ ku-GE ku-IQ ku-IR ku-LB ku-TM ky-CN ky-TR mn-CN pa-PK ug-KZ \
    ug-MN uz-AF uz-CN";

/// The values of `co`, other than `standard`, that a language has.
pub(super) const VARIETIES: &str = "\
    ar-compat bn-trad de-phonebk es-trad fi-trad ja-unihan kn-trad ko-unihan si-dict sv-trad vi-trad yue-pinyin \
    yue-stroke yue-unihan yue-zhuyin zh-pinyin zh-stroke zh-unihan zh-zhuyin";
