--TEST--
crypt() has PHP's methods, with any salt and any length of password
--FILE--
<?php
function show(Closure $work): void {
    try {
        echo json_encode($work(), JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $error) {
        echo $error::class, ": ", $error->getMessage(), "\n";
    }
}
set_error_handler(fn ($level, $message) => print "$message\n");
$settings = ['ab', 'ab!', '_J9..salt', '$1$a!b', '$2y$04$twentytwocharactersofsalt', '$5$rounds=1000$a:b', '$6$rounds=1000$s',
    '', '!!', '*0', '$2y$04$short', '$5$rounds=10$s', '$y$j9T$salt'];
foreach ($settings as $setting) echo crypt("pass\xa3", $setting), "\n";
$long = str_repeat('p', 600);
foreach (['$1$salt', '$5$rounds=1000$salt'] as $setting) {
    show(fn () => [$hash = crypt($long, $setting), password_verify($long, $hash), password_verify("{$long}p", $hash)]);
}
show(fn () => [CRYPT_SALT_LENGTH, password_verify('', '*0')]);
--EXPECT--
abTms32XHZWx6
abTms32XHZWx6
_J9..salt2mKJbzvhw8A
$1$a!b$Oacz/ZupJBwKrChEAXY5K/
$2y$04$twentytwocharactersofecuLlqDHTor2/pV3aQB4Tsyk.Kg6TM1i
$5$rounds=1000$a:b$d8EoevYyyIOnFwjcRnYJNe.VXKeOeaHcuWtlQDoq2a0
$6$rounds=1000$s$.QwYaVoppeycZtOXYUGcBfbnAtRkZsqnKllr3uYRgMc6Lv/C3FXhptLNey4Cgyzx1AHtS2CuxZilslnDtRZ5U1
*0
*0
*1
*0
*0
*0
["$1$salt$Jv9ewoIOS9Tuad27sa7j..",true,false]
["$5$rounds=1000$salt$8XrqBgKdF8FBXkaqAZIvJewbzbtwGrNiDj2yVFbKgT8",true,false]
[123,false]
