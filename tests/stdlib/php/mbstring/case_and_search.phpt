--TEST--
Case, trimming and caseless search count characters
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(mb_strtolower('ÄÖΣ ΟΔΟΣ'), mb_strtoupper('äß'), mb_lcfirst('ÄÖ'), mb_ltrim("\u{3000} é "), mb_ltrim('ééaé', 'é'));
show(mb_strstr('aébéc', 'é'), mb_strstr('aébéc', 'é', true), mb_strstr('aébéc', 'É'), mb_stristr('aébéc', 'É'));
show(mb_strrichr('aébéc', 'É'), mb_strrichr('aébéc', 'É', true), mb_strripos('aébéc', 'É'), mb_strripos('aé', 'z'));
show(mb_substr_count('ééé', 'éé'), mb_substr_count('aébé', 'é'), mb_scrub("a\xC3é"));
show(mb_internal_encoding(), mb_strlen('é'), mb_internal_encoding('latin1'), mb_internal_encoding(), mb_strlen('é'));
--EXPECT--
["äöς οδος","ÄSS","äÖ","é ","aé"]
["ébéc","a",false,"ébéc"]
["éc","aéb",3,false]
[1,2,"a?é"]
["UTF-8",1,true,"ISO-8859-1",2]
