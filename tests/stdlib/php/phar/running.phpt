--TEST--
A script runs from an archive, and finds its files there
--INI--
phar.readonly=0
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }
mkdir($folder = "/tmp/minphp-" . bin2hex(random_bytes(6)));
chdir($folder);
register_shutdown_function(fn() => exec("rm -r $folder"));

$phar = new Phar('built.phar');
$phar['main.php'] = '<?php
    Phar::interceptFileFuncs();
    Phar::mount("settings", getcwd() . "/outside.txt");
    show(Phar::running(), require "lib/a.php", file_get_contents("data.txt"), is_file("data.txt"), is_file("none"));
    show(file_get_contents("phar://app/settings"));';
$phar['lib/a.php'] = '<?php return __FILE__;';
$phar['data.txt'] = 'data';
$phar->setStub('<?php Phar::mapPhar("app"); Phar::mungServer(["PHP_SELF"]); Phar::webPhar(); require "phar://app/main.php"; __HALT_COMPILER();');
file_put_contents('outside.txt', 'mounted');
copy('built.phar', 'app.phar');
require 'app.phar';
show(Phar::running(), Phar::loadPhar('app.phar'), file_get_contents('phar://app/data.txt'));
$packed = new Phar('packed.phar');
$packed->setStub('<?php return "from the stub"; __HALT_COMPILER();');
show(require $packed->compress(Phar::GZ)->getPath(), require $packed->convertToExecutable(Phar::ZIP)->getPath());
--EXPECTF--
["phar://%s/app.phar","phar://%s/app.phar/lib/a.php","data",true,false]
["mounted"]
["",true,"data"]
["from the stub","from the stub"]
