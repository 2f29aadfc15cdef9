--TEST--
References reach __call only from built-ins and call_user_func_array
--FILE--
<?php
class Counter {
    function __call($name, $arguments) { self::__callStatic($name, $arguments); }
    static function __callStatic($name, $arguments) { $arguments[array_key_first($arguments)]++; }
}
$calls = [
    'listed' => fn (&$n) => call_user_func_array([new Counter, 'up'], [&$n]),
    'named' => fn (&$n) => call_user_func_array('Counter::up', ['n' => &$n]),
    'indirect' => fn (&$n) => ('call_user_func' . '_array')([new Counter, 'up'], [&$n, 2]),
    'walk' => function (&$n) { $list = [$n]; array_walk($list, 'Counter::up'); $n = $list[0]; },
    'spread' => fn (&$n) => Counter::up(...[&$n]),
    'plain' => fn (&$n) => call_user_func('Counter::up', $n),
    'closure' => fn (&$n) => call_user_func_array(Counter::up(...), [&$n]),
];
foreach ($calls as $name => $call) {
    $n = 0;
    $call($n);
    $call($n);
    echo "$name $n\n";
}
?>
--EXPECT--
listed 2
named 2
indirect 2
walk 2
spread 0
plain 0
closure 0
