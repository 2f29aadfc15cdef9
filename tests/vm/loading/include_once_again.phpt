--TEST--
A file that has been included once is known by each of its paths
--FILE--
<?php
$folder = getcwd() . '/once' . getmypid();
mkdir("$folder/sub", recursive: true);
file_put_contents("$folder/a.php", '<?php echo "ran "; return 5;');
foreach (["$folder/sub/../a.php", "$folder/sub/../a.php", "$folder/sub/../a.php", "$folder/a.php"] as $path) {
    echo var_export(include_once $path, true), ' ';
}
echo include "$folder/sub/../a.php", ' ';
echo var_export(@include_once "$folder/b.php", true), "\n";
unlink("$folder/a.php");
rmdir("$folder/sub");
rmdir($folder);
--EXPECT--
ran 5 true true true ran 5 false
