<?php
declare(strict_types=1);

/** Puts each statement on a line of its own, so that a reducer can delete lines and a line number names one statement. */
final class Layout
{
    /** @return list<string> */
    public static function lines(string $code): array
    {
        preg_match_all('/"[^"]*"|\'[^\']*\'|\}(?: (?:else|catch|finally|while \(\+\+)|;)|[(){};]|[^"\'(){};]+/', $code, $tokens);
        $lines = [];
        $line = '';
        $indent = $parentheses = 0;
        foreach ($tokens[0] as $token) {
            $closes = $parentheses === 0 && $token[0] === '}';
            if ($closes && trim($line) !== '') {
                $lines[] = str_repeat('  ', $indent) . trim($line);
                $line = '';
            }
            $indent -= (int) $closes;
            $line .= $token;
            if ($token === '(' || $token === '} while (++') {
                $parentheses++;
            } elseif ($token === ')') {
                $parentheses--;
            } elseif ($parentheses === 0 && in_array($token, ['{', '}', ';', '};'], true)) {
                $lines[] = str_repeat('  ', $indent) . trim($line);
                $line = '';
                $indent += (int) ($token === '{');
            }
        }
        return $lines;
    }
}
