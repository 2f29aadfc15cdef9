--TEST--
readline() reads one line and no more, and its history survives a file
--FILE--
<?php
$code = 'go(fn () => var_dump(readline("> "), readline(), fgets(STDIN), readline())); echo "others run\n";';
$process = proc_open([getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY, '-r', $code], [['pipe', 'r'], ['pipe', 'w']], $pipes);
echo fgets($pipes[1]);
fwrite($pipes[0], "one\r\n\nthree");
fclose($pipes[0]);
echo stream_get_contents($pipes[1]);

foreach (['a b', "é\n\\"] as $line) readline_add_history($line);
var_dump(readline_write_history('history'), decoct(fileperms('history') & 0777));
readline_clear_history();
var_dump(readline_list_history(), readline_read_history('history'), readline_list_history() === ['a b', "é\n\\"]);
var_dump(readline_read_history('absent'), readline_read_history('/dev/zero'));
--EXPECTF--
> others run
string(3) "one"
string(0) ""
string(5) "three"
bool(false)
bool(true)
string(3) "600"
array(0) {
}
bool(true)
bool(true)
bool(false)
bool(false)
