--TEST--
Source is coloured by the kinds of its tokens, and stays text
--INI--
highlight.comment=grey
--FILE--
<?php
$code = "<b>\n<?php /* & */ echo \"a \$b[0]\t\", 'x', __LINE__, 1.5, A\B::C ?>\n";
echo $html = highlight_string($code, true), "\n";
file_put_contents($path = __DIR__ . '/sample.txt', $code);
var_dump(highlight_file($path, true) === $html, show_source($path));
unlink($path);
var_dump(highlight_file('absent'));
--EXPECTF--
<pre><code style="color: #000000">&lt;b&gt;
<span style="color: #0000BB">&lt;?php </span><span style="color: grey">/* &amp; */ </span><span style="color: #007700">echo </span><span style="color: #DD0000">"a </span><span style="color: #0000BB">$b</span><span style="color: #007700">[</span><span style="color: #0000BB">0</span><span style="color: #007700">]</span><span style="color: #DD0000">    "</span><span style="color: #007700">, </span><span style="color: #DD0000">'x'</span><span style="color: #007700">, </span><span style="color: #0000BB">__LINE__</span><span style="color: #007700">, </span><span style="color: #0000BB">1.5</span><span style="color: #007700">, </span><span style="color: #0000BB">A\B</span><span style="color: #007700">::</span><span style="color: #0000BB">C ?&gt;
</span></code></pre>
<pre><code style="color: #000000">&lt;b&gt;
<span style="color: #0000BB">&lt;?php </span><span style="color: grey">/* &amp; */ </span><span style="color: #007700">echo </span><span style="color: #DD0000">"a </span><span style="color: #0000BB">$b</span><span style="color: #007700">[</span><span style="color: #0000BB">0</span><span style="color: #007700">]</span><span style="color: #DD0000">    "</span><span style="color: #007700">, </span><span style="color: #DD0000">'x'</span><span style="color: #007700">, </span><span style="color: #0000BB">__LINE__</span><span style="color: #007700">, </span><span style="color: #0000BB">1.5</span><span style="color: #007700">, </span><span style="color: #0000BB">A\B</span><span style="color: #007700">::</span><span style="color: #0000BB">C ?&gt;
</span></code></pre>bool(true)
bool(true)

Warning: highlight_file(absent): Failed to open stream: No such file or directory in %s on line 7

Warning: highlight_file(): Failed opening 'absent' for highlighting in %s on line 7
bool(false)
