--TEST--
CSV survives a round trip, and lax input is read as PHP reads it
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

$f = fopen('php://memory', 'w+');
fputcsv($f, ['a b', 'say "hi"', "two\r\nlines", '', 1.5, null, 'é\\"'], escape: '');
fputcsv($f, ['x\\"y', 'a;b'], ';', '"', '\\', "\r\n");
fwrite($f, "\n  \"padded\" tail,\"open\nend");
show(stream_get_contents($f, null, 0), rewind($f));
show(fgetcsv($f, escape: ''), fgetcsv($f, null, ';', '"', '\\'));
while ($row = fgetcsv($f, 0, ',', '"', '')) show($row);
show(str_getcsv('a,"b""c",', escape: ''), str_getcsv(''));
try { str_getcsv('a', ',,'); } catch (ValueError $e) { echo $e->getMessage(), "\n"; }
--EXPECTF--
["\"a b\",\"say \"\"hi\"\"\",\"two\r\nlines\",,1.5,,\"\u00e9\\\"\"\"\n\"x\\\"y\";\"a;b\"\r\n\n  \"padded\" tail,\"open\nend",true]
[["a b","say \"hi\"","two\r\nlines","","1.5","","\u00e9\\\""],["x\\\"y","a;b"]]
[[null]]
[["padded tail","open\nend"]]

Deprecated: str_getcsv(): the $escape parameter must be provided as its default value will change in %s on line %d
[["a","b\"c",""],[null]]
str_getcsv(): Argument #2 ($separator) must be a single character
