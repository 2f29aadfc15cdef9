--TEST--
Properties are written as they were when their object began, and read in any order
--FILE--
<?php
class Point {
    public int $x = 1;
    protected float $y = 2.5;
    private array $tags = [];
    public ?Point $next;
}
class Named extends Point {
    private array $tags = ['own'];
}
$shown = fn($text) => strtr($text, "\0", '~') . "\n";
$point = new Named;
$point->next = new Point;
$list = [$point, $point->next, &$point->x];
echo $shown($text = serialize($list)), json_encode($list), "\n";
var_dump(serialize(unserialize($text)) === $text);

// Enough objects for their index to grow.
$many = array_map(fn() => new Point, range(1, 300));
$twice = unserialize(serialize([$many, array_reverse($many)]));
var_dump($twice[0] === array_reverse($twice[1]), count(array_unique(array_map(spl_object_id(...), $twice[0]))));

echo $shown(serialize(unserialize("O:5:\"Point\":3:{s:4:\"next\";N;s:1:\"x\";i:-7;s:4:\"\0*\0y\";i:3;}")));
try {
    unserialize('O:5:"Point":1:{s:1:"x";s:1:"7";}');
} catch (TypeError $error) {
    echo $error->getMessage(), "\n";
}
class_alias('Point', 'Spot');
$mixed = unserialize('a:2:{i:0;O:4:"Spot":0:{}i:1;O:5:"Point":0:{}}', ['allowed_classes' => ['Spot']]);
echo implode(' ', array_map(get_class(...), $mixed)), "\n";

// PHP's own text has one property too few here, and cannot be read.
class Meddler {
    public $owner;
    function __serialize(): array {
        unset($this->owner->second);
        return [];
    }
}
class Owner {
    public $first;
    public $second = 2;
}
$owner = new Owner;
$owner->first = new Meddler;
$owner->first->owner = $owner;
var_dump(unserialize(serialize($owner)) instanceof Owner);
--EXPECT--
a:3:{i:0;O:5:"Named":5:{s:1:"x";i:1;s:4:"~*~y";d:2.5;s:11:"~Point~tags";a:0:{}s:4:"next";O:5:"Point":3:{s:1:"x";i:1;s:4:"~*~y";d:2.5;s:11:"~Point~tags";a:0:{}}s:11:"~Named~tags";a:1:{i:0;s:3:"own";}}i:1;r:6;i:2;R:3;}
[{"x":1,"next":{"x":1}},{"x":1},1]
bool(true)
bool(true)
int(300)
O:5:"Point":4:{s:1:"x";i:-7;s:4:"~*~y";d:3;s:11:"~Point~tags";a:0:{}s:4:"next";N;}
Cannot assign string to property Point::$x of type int
Point __PHP_Incomplete_Class
bool(true)
