--TEST--
waking waits until the whole text is read
--FILE--
<?php
class Sleeper {
    public $kept, $dropped = 'default';
    function __sleep() { return ['kept']; }
    function __wakeup() { echo "wakeup\n"; }
}
class Packer {
    function __construct(public $inner) {}
    function __serialize() { return [$this->inner]; }
    function __unserialize(array $data) { echo "unserialize ", json_encode($data), "\n"; }
}
$sleeper = new Sleeper;
$sleeper->dropped = 'changed';
echo $text = serialize(new Packer($sleeper)), "\n";
unserialize($text);
--EXPECT--
O:6:"Packer":1:{i:0;O:7:"Sleeper":1:{s:4:"kept";N;}}
wakeup
unserialize [{"kept":null,"dropped":"default"}]
