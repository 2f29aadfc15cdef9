--TEST--
The sanitizing filters drop and encode bytes as their flags say
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
function attempt(Closure $work) { try { show($work()); } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; } }
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
$text = "<b>T&om</b> < x> \"1,5e3.0\" `é`\n";
foreach (array_slice(filter_list(), 9, 11) as $name) {
    show($name, filter_var($text, filter_id($name)), filter_var($text, filter_id($name), FILTER_FLAG_STRIP_LOW | FILTER_FLAG_ENCODE_HIGH
        | FILTER_FLAG_STRIP_BACKTICK | FILTER_FLAG_NO_ENCODE_QUOTES | FILTER_FLAG_ALLOW_FRACTION | FILTER_FLAG_ENCODE_AMP));
}
$form = ['age' => '7', 'tags' => ['1', 'x'], 'name' => ' a '];
show(filter_var_array($form, ['age' => FILTER_VALIDATE_INT, 'tags' => ['filter' => FILTER_VALIDATE_INT, 'flags' => FILTER_REQUIRE_ARRAY],
    'name' => ['filter' => FILTER_CALLBACK, 'options' => 'trim'], 'absent' => FILTER_DEFAULT]), filter_var_array($form, FILTER_VALIDATE_INT));
attempt(fn() => filter_var_array($form, [FILTER_DEFAULT]));
$_GET['a'] = '1';
show(filter_has_var(INPUT_GET, 'a'), filter_input(INPUT_GET, 'a'), filter_input(INPUT_GET, 'a', options: FILTER_NULL_ON_FAILURE), filter_input_array(INPUT_GET));
attempt(fn() => filter_input(INPUT_POST, 'a', options: FILTER_THROW_ON_FAILURE));
attempt(fn() => filter_input(3, 'a'));
--EXPECT--
["string","T&om  &#34;1,5e3.0&#34; `é`\n","T&#38;om  \"1,5e3.0\" &#195;&#169;"]
["stripped","T&om  &#34;1,5e3.0&#34; `é`\n","T&#38;om  \"1,5e3.0\" &#195;&#169;"]
["encoded","%3Cb%3ET%26om%3C%2Fb%3E%20%3C%20x%3E%20%221%2C5e3.0%22%20%60%C3%A9%60%0A","%3Cb%3ET%26om%3C%2Fb%3E%20%3C%20x%3E%20%221%2C5e3.0%22%20%C3%A9"]
["special_chars","&#60;b&#62;T&#38;om&#60;/b&#62; &#60; x&#62; &#34;1,5e3.0&#34; `é`&#10;","&#60;b&#62;T&#38;om&#60;/b&#62; &#60; x&#62; &#34;1,5e3.0&#34; &#195;&#169;"]
["full_special_chars","&lt;b&gt;T&amp;om&lt;/b&gt; &lt; x&gt; &quot;1,5e3.0&quot; `&eacute;`\n","&lt;b&gt;T&amp;om&lt;/b&gt; &lt; x&gt; \"1,5e3.0\" `&eacute;`\n"]
["unsafe_raw","<b>T&om</b> < x> \"1,5e3.0\" `é`\n","<b>T&#38;om</b> < x> \"1,5e3.0\" &#195;&#169;"]
["email","bT&ombx15e3.0``","bT&ombx15e3.0``"]
["url","<b>T&om</b><x>\"1,5e3.0\"``","<b>T&om</b><x>\"1,5e3.0\"``"]
["number_int","1530","1530"]
["number_float","1530","153.0"]
["add_slashes","<b>T&om</b> < x> \\\"1,5e3.0\\\" `é`\n","<b>T&om</b> < x> \\\"1,5e3.0\\\" `é`\n"]
[{"age":7,"tags":[1,false],"name":"a","absent":null},{"age":7,"tags":[1,false],"name":false}]
TypeError: filter_var_array(): Argument #2 ($options) must contain only string keys
[false,null,false,null]
Filter\FilterFailedException: input value 'a' not found
ValueError: filter_input(): Argument #1 ($type) must be an INPUT_* constant
