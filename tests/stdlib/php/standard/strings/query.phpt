--TEST--
Query strings to and from nested arrays
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
parse_str('a[]=1&a[]=2&b[x][y]=3&c.d=4+5&e&f[g=6', $parsed);
show($parsed);
class Form { public $shown = 1.5; private $hidden = 2; }
enum Suit: string { case Hearts = 'H'; }
echo http_build_query(['q' => 'a b', 3 => [true, null, 'k' => new Form], 's' => Suit::Hearts], 'n', ';', PHP_QUERY_RFC3986), "\n";
parse_str(str_repeat('a[]=1&', 1001), $parsed);
echo count($parsed['a']), "\n";
--EXPECTF--
[{"a":["1","2"],"b":{"x":{"y":"3"}},"c_d":"4 5","e":"","f_g":"6"}]
q=a%20b;n3%5B0%5D=1;n3%5Bk%5D%5Bshown%5D=1.5;s=H

Warning: parse_str(): Input variables exceeded 1000. To increase the limit change max_input_vars in php.ini. in %s on line %d
1000
