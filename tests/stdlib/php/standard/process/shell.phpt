--TEST--
The exec family gives output and exit codes, in the engine's folder, environment and umask
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

$lines = ['kept'];
show(exec('printf "a  \n\nb"; exit 3', $lines, $code), $lines, $code, shell_exec('true'));
show(system('echo one; echo two', $code), $code, passthru('printf raw'));
mkdir('inner');
chdir('inner');
putenv('GREETING=hello');
umask(027);
show(shell_exec('basename "$(pwd)"; echo $GREETING; umask'));
$pipe = popen('cat > copy', 'w');
show(fwrite($pipe, 'piped'), pclose($pipe), file_get_contents('copy'));
fwrite(popen('sleep 0.02; cat > late', 'w'), 'waited for');
show(file_get_contents('late'));
--EXPECT--
["b",["kept","a","","b"],3,null]
one
two
raw["two",0,null]
["inner\nhello\n0027\n"]
[5,0,"piped"]
["waited for"]
