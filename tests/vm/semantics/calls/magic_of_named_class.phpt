--TEST--
A call that names a class goes to the magic method of that class
--FILE--
<?php
error_reporting(E_ALL & ~E_DEPRECATED);
class Top {
    static function __callStatic($name, $arguments) { return "Top::$name as " . static::class; }
}
class Middle extends Top {
    static function __callStatic($name, $arguments) { return "Middle::$name as " . static::class; }
    static function all() {
        return [parent::a(), self::b(), static::c(), parent::d(...)(), parent::e(named: 1), parent::f(...[1]),
                call_user_func('parent::g'), call_user_func(['self', 'h']), array_map('parent::i', [1])[0],
                forward_static_call([Top::class, 'j']), call_user_func([Bottom::class, 'parent::k'])];
    }
}
class Bottom extends Middle {
    static function __callStatic($name, $arguments) { return "Bottom::$name as " . static::class; }
}
Bottom::all();
echo implode("\n", Bottom::all()), "\n";

class Plain {}
class Forwarding extends Plain {
    function __call($name, $arguments) { return $name; }
    function asksParent() { return is_callable('parent::missing'); }
}
var_dump((new Forwarding)->asksParent(), is_callable([new Forwarding, 'parent::missing']));
?>
--EXPECT--
Top::a as Bottom
Middle::b as Bottom
Bottom::c as Bottom
Top::d as Bottom
Top::e as Bottom
Top::f as Bottom
Top::g as Bottom
Middle::h as Bottom
Top::i as Bottom
Top::j as Top
Middle::k as Bottom
bool(false)
bool(false)
