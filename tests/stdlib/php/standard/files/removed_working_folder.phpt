--TEST--
A working folder that has been removed is no other folder
--FILE--
<?php
mkdir($folder = __DIR__ . '/gone');
chdir($folder);
rmdir($folder);
var_dump(getcwd());
chdir(__DIR__);

mkdir($folder);
$code = <<<'PHP'
    echo json_encode([getcwd(), file_exists('etc'), @scandir('.'), @chdir('etc'), __DIR__, exec('echo started'),
        @proc_open(['true'], [], $pipes, 'etc'), chdir('/etc'), getcwd()], JSON_UNESCAPED_SLASHES);
    PHP;
passthru('cd gone && rmdir ../gone && exec 2>/dev/null ' . escapeshellarg(getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY) . ' -r ' . escapeshellarg($code));
--EXPECT--
bool(false)
[false,false,false,false,".","started",false,true,"/etc"]
