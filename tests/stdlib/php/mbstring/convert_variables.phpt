--TEST--
mb_convert_variables converts the strings in arrays and objects where they lie
--FILE--
<?php
$original = $list = ['k' => "\xe9", ["\xe8"], (object) ['p' => "\xe0"], 5];
$text = "caf\xe9";
echo mb_convert_variables('UTF-8', 'ASCII,UTF-8,ISO-8859-1', $list, $text), json_encode([$list, $text]), bin2hex($original['k']), "\n";
$cycle = [];
$cycle[] = &$cycle;
var_dump(mb_convert_variables('UTF-8', 'ASCII', $cycle));
--EXPECTF--
ISO-8859-1[{"k":"\u00e9","0":["\u00e8"],"1":{"p":"\u00e0"},"2":5},"caf\u00e9"]e9

Warning: mb_convert_variables(): Cannot handle recursive references in %s on line %d
bool(false)
