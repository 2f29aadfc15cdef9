--TEST--
Long tables, many literals and many variables keep their values, with immortal and with counted literals
--FILE--
<?php
$rows = $expected = [];
for ($i = 0; $i < 5000; $i++) {
    $rows[] = "'k$i' => ['id' => $i, 'name' => 'name ' . $i, 'tags' => [1, 2.5, true, [], '7' => null]]";
    $expected["k$i"] = ['id' => $i, 'name' => "name $i", 'tags' => [1, 2.5, true, [], 7 => null]];
}
$table = '[' . implode(",\n", $rows) . ']';
eval("function immortal() { return $table; } function mixed(\$last) { return [$table, \$last]; }");
$counted = eval("return fn () => $table;");
var_dump(immortal() === $expected, mixed(1) === [$expected, 1], $counted() === $expected);

// A write to a row changes no literal, and a row outlives its code.
$row = $counted()['k9'];
$row['tags'][] = $row['name'] .= '!';
var_dump($counted()['k9'] === $expected['k9']);
$counted = null;
for ($i = 0; $i < 500; $i++) eval("return $i;");
echo json_encode($row), "\n";

// The compiler forgets texts on the way through the table, but a name stays one variable.
$variables = $sum = '';
for ($i = 0; $i < 40; $i++) {
    $variables .= "\$v{$i}x = $i;";
    $sum .= "\$v{$i}x + ";
}
eval("function many(\$first, ...\$rest) { $variables \$t = $table; return $sum \$first + count(\$rest) + count(\$t); }");
var_dump(many(1, 2, 3), eval("$variables \$t = $table; return $sum 0;"));

// A late repeat of a key keeps the first one's place, and an item without a key follows the largest.
echo json_encode(array_slice(eval('return [5 => "a", ' . str_repeat('0, ', 100) . '"5" => "b", "c"];'), -101, 1)), "\n";
var_dump(array_key_last(eval('return [5 => "a", ' . str_repeat('0, ', 100) . '"5" => "b", "c"];')));
$classes = [];
foreach ([1, 2] as $_) $classes[] = eval('return (new class { public $name = self::class; });');
var_dump($classes[0]->name === $classes[0]::class, $classes[0]::class !== $classes[1]::class);
--EXPECT--
bool(true)
bool(true)
bool(true)
bool(true)
{"id":9,"name":"name 9!","tags":{"0":1,"1":2.5,"2":true,"3":[],"7":null,"8":"name 9!"}}
int(5783)
int(780)
[0]
int(106)
bool(true)
bool(true)
