--TEST--
A class is loaded when a signature needs it to be checked
--FILE--
<?php
spl_autoload_register(function ($name) {
    echo "loading $name\n";
    if ($name === 'Food') { class Food {} } else { class Grass extends Food {} }
});
class Animal { function eat(): Food { return new Food; } }
class Cow extends Animal { function eat(): Grass { return new Grass; } }
echo (new Cow)->eat()::class, "\n";
--EXPECT--
loading Grass
loading Food
Grass
