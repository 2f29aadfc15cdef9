--TEST--
open_basedir does not go by the cache of paths
--FILE--
<?php
mkdir('inside');
file_put_contents('inside/open.php', '<?php echo "open\n";');
file_put_contents('secret.php', '<?php echo "secret\n";');
symlink('../secret.php', 'inside/link.php');
include './inside/link.php';
var_dump(basename(realpath('inside/link.php')), basename(realpath('secret.php')));
ini_set('open_basedir', getcwd() . '/inside');
var_dump(@realpath('inside/link.php'), @realpath('secret.php'), @include './inside/link.php', @include './secret.php');
include './inside/open.php';
--EXPECT--
secret
string(10) "secret.php"
string(10) "secret.php"
bool(false)
bool(false)
bool(false)
bool(false)
open
