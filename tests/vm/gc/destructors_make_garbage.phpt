--TEST--
Destructors that keep making garbage get two rounds, and do not keep other garbage from being freed
--FILE--
<?php
class Phoenix {
    static int $ends = 0;
    static bool $rises = true;
    public $self;
    function __construct() { $this->self = $this; }
    function __destruct() { self::$ends++; if (self::$rises) new Phoenix(); }
}
new Phoenix();
$plain = new stdClass();
$plain->self = $plain;
$witness = WeakReference::create($plain);
unset($plain);
gc_collect_cycles();
var_dump(Phoenix::$ends, $witness->get());
Phoenix::$rises = false;
--EXPECT--
int(2)
NULL
