--TEST--
Strings of every short length compare and serve as keys by all their bytes
--FILE--
<?php
function copy_of(string $text): string { return strrev(strrev($text)); }
$wrong = 0;
foreach ([...range(0, 34), 127, 128, 129] as $size) {
    $text = str_repeat('k', $size);
    $table = [$text => 1];
    $record = json_decode(json_encode($table), true);
    $same = copy_of($text);
    if (!($text === $same && $text == $same && isset($table[$same], $record[$same]) && $table[$same] === 1)) $wrong++;
    for ($at = 0; $at < $size; $at++) {
        $other = substr_replace($text, 'K', $at, 1);
        if ($text === $other || $text == $other || isset($table[$other]) || ($record[$other] ?? 0) !== 0) $wrong++;
    }
}
echo "$wrong wrong\n";
$bytes = ['0', '1', '9', ' ', '.', '-', 'a', "\0", "\xff"];
foreach ($bytes as $left) {
    foreach ($bytes as $right) echo $left < $right ? '<' : ($left == $right ? '=' : ($left >= $right ? '>' : '?'));
    echo "\n";
}
$table = [12 => 'int', '012' => 'text', -3 => null, 'zero' => 0.0];
for ($round = 0; $round < 2; $round++) {
    foreach (['12', '012', '-3', 'zero', '13'] as $key) {
        echo json_encode([$table[$key] ?? 'none', isset($table[$key]), empty($table[$key])]);
    }
    echo "\n";
}
--EXPECT--
0 wrong
=<<>>><><
>=<>>><><
>>=>>><><
<<<=<<<><
<<<>=><><
<<<><=<><
>>>>>>=><
<<<<<<<=<
>>>>>>>>=
["int",true,false]["text",true,false]["none",false,true][0,true,true]["none",false,true]
["int",true,false]["text",true,false]["none",false,true][0,true,true]["none",false,true]
