--TEST--
Others wait for a class that is being linked, and autoloads that need each other do not deadlock
--FILE--
<?php
spl_autoload_register(function ($class) {
    usleep(2000);
    if ($class === 'Child') {
        class Base { function make(): Made {} }
        class Child extends Base { function make(): Better {} }
    } elseif ($class === 'Better') {
        go(function () { echo (new Child())::class, "\n"; });
        usleep(1000);
        class Made {}
        class Better extends Made {}
    } elseif ($class === 'Hen' || $class === 'Egg') {
        class_exists($class === 'Hen' ? 'Egg' : 'Hen');
        eval("class $class {}");
    }
});
Co\run(fn() => new Child());
foreach (['Hen', 'Egg'] as $class) go(fn() => var_dump(class_exists($class)));
--EXPECT--
Child
bool(true)
bool(true)
