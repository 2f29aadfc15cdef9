--TEST--
array_column() on each kind of row, and results whose keys begin as a list's
--FILE--
<?php
class Open { public $id = 1; public $name = 'open'; }
class Moved { public $name = 'moved'; public $id = 2; }
class Hidden { public $id = 3; private $name = 'hidden'; static function names($rows) { return array_column($rows, 'name'); } }
class Hooked { public $id = 4; public $name { get => 'hooked'; } }
class Blank { public $id = 5; public string $name; }
class Magic { public $id = 6; function __isset($name) { return true; } function __get($name) { return 'magic'; } }
class Shadowing extends Hidden { public $name = 'shadowing'; }
$shared = ['id' => 0, 'name' => 'shared'];
$rows = [new Open, new Moved, new Hidden, new Hooked, new Blank, new Magic, new Shadowing, (object) ['name' => null],
    ['name' => 'array', 'id' => 'x'], &$shared, 5, new Open];
echo json_encode([array_column($rows, 'name'), Hidden::names($rows)]), "\n";
echo json_encode(array_column($rows, 'name', 'id')), "\n";
echo json_encode(array_keys(array_column($rows, null, 'id'))), "\n";

foreach ([[], [0, 1, 2], [1, 2, 3], [1, 0, 1], [0, 1000, 5], [0, 'a', 1], [2, 1]] as $keys) {
    foreach ([array_flip($keys), array_fill_keys($keys, 0), array_combine($keys, $keys)] as $result) {
        $result[] = 'next';
        echo json_encode($result), ' ';
    }
    echo "\n";
}
--EXPECT--
[["open","moved","hooked","magic","shadowing",null,"array","shared","open"],["open","moved","hidden","hooked","magic","hidden",null,"array","shared","open"]]
{"1":"open","2":"moved","4":"hooked","6":"magic","3":"shadowing","7":null,"x":"array","0":"shared"}
[1,2,3,4,5,6,7,"x",0,8]
["next"] ["next"] ["next"] 
[0,1,2,"next"] [0,0,0,"next"] [0,1,2,"next"] 
{"1":0,"2":1,"3":2,"4":"next"} {"1":0,"2":0,"3":0,"4":"next"} {"1":1,"2":2,"3":3,"4":"next"} 
{"1":2,"0":1,"2":"next"} {"1":0,"0":0,"2":"next"} {"1":1,"0":0,"2":"next"} 
{"0":0,"1000":1,"5":2,"1001":"next"} {"0":0,"1000":0,"5":0,"1001":"next"} {"0":0,"1000":1000,"5":5,"1001":"next"} 
{"0":0,"a":1,"1":2,"2":"next"} {"0":0,"a":0,"1":0,"2":"next"} {"0":0,"a":"a","1":1,"2":"next"} 
{"2":0,"1":1,"3":"next"} {"2":0,"1":0,"3":"next"} {"2":2,"1":1,"3":"next"} 
