--TEST--
php_strip_whitespace drops comments and runs of space, but not within a heredoc
--FILE--
<?php
$path = tempnam(sys_get_temp_dir(), 'strip');
file_put_contents($path, "<?php // c\n\$a  =  <<<X\n a  b\n X;  /** d */ echo /* e */ 1 ;");
echo php_strip_whitespace($path);
unlink($path);
--EXPECT--
<?php  $a = <<<X
 a  b
 X;
echo 1 ;
