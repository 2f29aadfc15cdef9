--TEST--
finally runs on break, continue, return and throw
--FILE--
<?php
function leave(int $how, &$log) {
    foreach ([1, 2] as $round) {
        try {
            try {
                if ($how === 0) continue;
                if ($how === 1) break;
                if ($how === 2) return $log;
                throw new Exception;
            } finally { $log .= 'i'; }
        } finally { $log .= 'o'; if ($how === 4) return 'overridden'; }
    }
    return 'end';
}
for ($i = 0; $i < 1000; $i++) {
    $log = '-';
    try { $results[$i % 5] = leave($i % 5, $log) . " $log"; } catch (Exception) { $results[$i % 5] = "thrown $log"; }
}
echo implode("\n", $results), "\n";
--EXPECT--
end -ioio
end -io
- -io
thrown -io
overridden -io
