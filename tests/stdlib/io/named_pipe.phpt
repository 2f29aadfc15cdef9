--TEST--
Both ends of a named pipe can be opened in one process, in either order
--FILE--
<?php
exec('mkfifo pipe');
foreach ([false, true] as $writer_first) {
    Co\run(function () use ($writer_first) {
        $steps = [fn () => var_dump(file_get_contents('pipe')), fn () => file_put_contents('pipe', 'through')];
        foreach ($writer_first ? array_reverse($steps) : $steps as $step) {
            go($step);
            usleep(5000);
        }
    });
}
--EXPECT--
string(7) "through"
string(7) "through"
