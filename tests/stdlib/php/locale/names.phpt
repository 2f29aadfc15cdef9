--TEST--
Locale takes names apart, puts them together and matches them
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_UNICODE), "\n"; }
show(Locale::setDefault('fr_CA'), Locale::getDefault(), locale_set_default('de_CH'), locale_get_default(), Locale::getRegion(''));
foreach (['en_US', 'de-Hant-DE-1901-x-prv1-p2', 'sl-Latn-IT-nedis-rozaj@currency=EUR', 'i-klingon', 'x-foo'] as $name) {
    show(Locale::parseLocale($name), Locale::getAllVariants($name), Locale::getKeywords($name), Locale::canonicalize($name));
    show(Locale::getPrimaryLanguage($name), Locale::getScript($name), Locale::getRegion($name));
}
$name = 'sl-Latn-IT-nedis';
show(locale_parse($name), locale_get_all_variants($name), locale_get_keywords($name), locale_canonicalize($name));
show(locale_get_primary_language($name), locale_get_script($name), locale_get_region($name), locale_get_region(str_repeat('a', 200)));
show(Locale::getDisplayName($name, 'en'), Locale::getDisplayLanguage($name), Locale::getDisplayRegion($name, 'fr'),
    Locale::getDisplayScript($name, 'en'), Locale::getDisplayVariant($name, 'en'));
show(locale_get_display_name('ja', 'ja'), locale_get_display_language('ja', 'en'), locale_get_display_region('-JP', 'en'),
    locale_get_display_script('ja', 'en'), locale_get_display_variant('i-klingon', 'en'));
show(Locale::composeLocale(['language' => 'en', 'extlang' => ['a', 'b'], 'region' => 'CN', 'variant0' => 'v', 'variant1' => 'w', 'private' => 'p']),
    locale_compose([]), locale_compose(['language' => 1]));
try { locale_compose(['region' => 'DE']); } catch (ValueError $e) { echo $e->getMessage(), "\n"; }
show(Locale::filterMatches('de-DE-1996', 'de_de'), Locale::filterMatches('de-DEVA', 'de-DE'), locale_filter_matches('de', '*'));
show(Locale::lookup(['de-DE', 'de'], 'de-DE-1996-x-p'), Locale::lookup(['de-DE'], 'de-DE-1996', true), locale_lookup(['fr'], 'de', false, 'en'));
show(Locale::acceptFromHttp('zz, fr;q=0.5, de;q=0.8'), locale_accept_from_http('zz'), Locale::isRightToLeft('ar'), locale_is_right_to_left('en'));
show(Locale::addLikelySubtags('sr'), locale_add_likely_subtags('en'), Locale::minimizeSubtags('en_Latn_US'), locale_minimize_subtags('zh_Hans_CN'));
--EXPECT--
[true,"fr_CA",true,"de_CH","CH"]
[{"language":"en","region":"US"},[],null,"en_US"]
["en","","US"]
[{"language":"de","script":"Hant","region":"DE","variant0":"1901","private0":"prv1","private1":"p2"},["1901"],{"x":"prv1-p2"},"de_Hant_DE_1901@x=prv1-p2"]
["de","Hant","DE"]
[{"language":"sl","script":"Latn","region":"IT","variant0":"NEDIS","variant1":"ROZAJ"},["NEDIS","ROZAJ"],{"currency":"EUR"},"sl_Latn_IT_NEDIS_ROZAJ@currency=EUR"]
["sl","Latn","IT"]
[{"grandfathered":"i-klingon"},[],null,"tlh"]
["i-klingon",null,null]
[{"private0":"foo"},[],{"x":"foo"},"@x=foo"]
["x-foo","",""]
[{"language":"sl","script":"Latn","region":"IT","variant0":"NEDIS"},["NEDIS"],null,"sl_Latn_IT_NEDIS"]
["sl","Latn","IT",null]
["Slovenian (Latin, Italy, Natisone dialect)","Slowenisch","Italie","Latin","Natisone dialect"]
["日本語","Japanese","Japan","",false]
["en_a_b_CN_v_w_x_p",false,false]
locale_compose(): Argument #1 ($subtags) must contain a "language" key
[true,false,true]
["de-DE","de_de","en"]
["de",false,true,false]
["sr_Cyrl_RS","en_Latn_US","en","zh"]
