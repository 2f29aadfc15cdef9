--TEST--
A command parks only its own coroutine
--FILE--
<?php
Co\run(function () {
    go(fn () => print(shell_exec('until [ -e go ]; do sleep 0.01; done; echo released')));
    echo "running meanwhile\n";
    touch('go');
});
--EXPECT--
running meanwhile
released
