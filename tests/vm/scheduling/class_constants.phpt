--TEST--
A constant or a default that autoloads is evaluated once, and is no cycle to other coroutines
--FILE--
<?php
spl_autoload_register(function ($class) { usleep(1000); eval("class $class { const SIZE = 2; }"); });
class Limits { const SMALL = Base::SIZE; const LARGE = self::SMALL * 10; public static $count = Other::SIZE; }
enum Level: int { case Low = Third::SIZE; }
go(fn() => print Limits::SMALL . "\n");
go(fn() => print Limits::LARGE . "\n");
Swoole\Event::wait();
for ($i = 0; $i < 2; $i++) go(fn() => print ++Limits::$count . "\n");
Swoole\Event::wait();
for ($i = 0; $i < 2; $i++) go(fn() => var_dump(Level::from(2) === Level::Low));
--EXPECT--
2
20
3
4
bool(true)
bool(true)
