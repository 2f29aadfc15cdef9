--TEST--
a string that was valid UTF-8 is checked again after each kind of change, and is not kept
--FILE--
<?php
function checked(int $way): string {
    $text = str_repeat('é', 300);
    $text .= 'a';
    $before = preg_match('/a/u', $text);
    if ($way == 0) $text .= "\xff";
    if ($way == 1) $text[5] = 'x';
    if ($way == 2) $text = $text . "\xc3" . $way;
    if ($way == 3) {
        $text[0] = "\x80";
        $keys = [$text => 1];
        unset($keys);
    }
    return json_encode([$before, preg_match('/a/u', $text), mb_check_encoding($text, 'UTF-8')]);
}
$seen = [];
for ($i = 0; $i < 1000; $i++) $seen[$i % 5 . ' ' . checked($i % 5)] = true;
echo implode("\n", array_keys($seen)), "\n";

$before = memory_get_usage();
preg_match('/a/u', str_repeat('é', 100000));
var_dump(memory_get_usage() - $before < 150000);

$buffer = "\xff" . str_repeat('é', 1000);
var_dump(preg_match('/é$/u', $buffer, $found, 0, 1999), preg_match('/é$/u', "$buffer\xff", $found, 0, 1999));
--EXPECT--
0 [1,false,false]
1 [1,false,false]
2 [1,false,false]
3 [1,false,false]
4 [1,1,true]
bool(true)
int(1)
bool(false)
