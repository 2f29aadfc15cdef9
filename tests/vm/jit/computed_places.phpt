--TEST--
Globals, computed properties and foreach by reference keep their meaning when hot
--FILE--
<?php
set_error_handler(function ($level, $message) { echo "[$message] "; });
function count_up() { $GLOBALS['count']++; $GLOBALS['log'][] = $GLOBALS['count']; return $GLOBALS['count']; }
function peek() { return $GLOBALS['count']; }
$count = 0;
for ($i = 0; $i < 40; $i++) {
    if ($i === 20) $count = 0.5;
    if ($i === 25) $alias = &$count;
    if ($i === 30) { unset($count); peek(); }
    $sum = ($sum ?? 0) + count_up() + $count + peek() + $GLOBALS['i'];
}
echo $sum, ' ', count($log), " $alias\n";

class Row {
    public int $id = 0;
    public $name = '';
    public readonly int $version;
    public function __construct() { $this->version = 1; }
    public function set($field, $value) { return $this->$field = $value; }
}
function get($row, $field) { return $row->$field; }
$row = new Row();
for ($i = 0; $i < 30; $i++) {
    if ($i === 20) $name = &$row->name;
    $row->set('id', $i % 2 ? $i : "$i");
    $row->set('name', "n$i");
    $seen[] = get($row, 'id') . get($row, strtolower('NAME'));
}
echo $seen[19], ' ', end($seen), " $name\n";
foreach ([['id', 'x'], ['version', 2], ['version', 2]] as [$field, $value]) {
    try { $row->set($field, $value); } catch (Error $e) { echo $e->getMessage(), "\n"; }
}

function double(array $list) {
    foreach ($list as $key => &$item) {
        $item *= 2;
        if ($key === 2) $copy = $list;
        if ($key === 3) { unset($list[4]); $list[] = 10; $kept = &$item; }
        foreach ($list as &$other) $other++;
        unset($other);
    }
    $kept = 0;
    return json_encode([$list, $copy]);
}
for ($i = 0; $i < 3; $i++) echo double(range(1, 6)), "\n";
--EXPECT--
[Undefined global variable $count] [Undefined global variable $count] 1755 40 10.5
19n19 29n29 n29
Cannot assign string to property Row::$id of type int
Cannot modify readonly property Row::$version
Cannot modify readonly property Row::$version
[{"0":8,"1":11,"2":14,"3":0,"5":22,"6":25},[4,7,14,6,7,8]]
[{"0":8,"1":11,"2":14,"3":0,"5":22,"6":25},[4,7,14,6,7,8]]
[{"0":8,"1":11,"2":14,"3":0,"5":22,"6":25},[4,7,14,6,7,8]]
