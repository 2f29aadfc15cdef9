--TEST--
A wrapper in place of file:// sees includes too, and include_path may hold URLs
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }
mkdir($folder = "/tmp/minphp-" . bin2hex(random_bytes(6)));
chdir($folder);
register_shutdown_function(fn() => exec("rm -r $folder"));

class Shouting {
    public $context;
    private $text;
    function stream_open($path) {
        stream_wrapper_restore('file');
        $this->text = str_replace('quiet', 'LOUD', file_get_contents(str_replace('shout://', '', $path)));
        stream_wrapper_unregister('file');
        return stream_wrapper_register('file', self::class);
    }
    function stream_read() { return [$this->text, $this->text = ''][0]; }
    function stream_eof() { return $this->text === ''; }
    function stream_stat() { return []; }
    function stream_set_option() { return false; }
    function url_stat($url) { return str_ends_with($url, '/a.php') ? [] : false; }
}
file_put_contents('a.php', '<?php return "quiet " . __FILE__;');
stream_wrapper_unregister('file');
show(fopen('a.php', 'r'));
stream_wrapper_register('file', 'Shouting');
stream_wrapper_register('shout', 'Shouting');
show(include 'a.php', include_once "$folder/a.php", file_get_contents('a.php'));
set_include_path("/nowhere:shout://$folder");
show(include 'a.php', stream_resolve_include_path('a.php'));
stream_wrapper_restore('file');
show(include './a.php');
--EXPECTF--

Warning: fopen(): file:// wrapper is disabled in the server configuration in %s on line %d

Warning: fopen(a.php): Failed to open stream: no suitable wrapper could be found in %s on line %d
[false]
["LOUD %s/a.php",true,"<?php return \"LOUD \" . __FILE__;"]
["LOUD shout://%s/a.php","shout://%s/a.php"]
["quiet %s/a.php"]
