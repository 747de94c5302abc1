# Draws the bench's first table. Usage: gnuplot -c chart.gnuplot OUTPUT_OF_THE_BENCH CHART.svg
rows(clients) = sprintf("< sed -n '/^## Claim and release: spread/,/^## [^C]\\|hot file/p' '%s' | grep '^| %d |'", ARG1, clients)
color(name) = strstrt(name, "dibs") > 0 ? 0x2563eb : 0x9ca3af

set terminal svg size 900,260 font "sans-serif,13" background "white"
set output ARG2
set datafile separator "|"
set style fill solid noborder
set border 0
set ytics scale 0
unset xtics
unset key
set multiplot layout 1,3

do for [panel = 1:3] {
  clients = word("1 64 512", panel) + 0
  figure = clients == 1 ? 5 : 4
  set title clients == 1 ? "One client: a claim's p50, µs" : sprintf("%d clients: operations/s", clients) offset -7,0
  set xrange [*:*]
  set yrange [*:*]
  stats rows(clients) using figure nooutput
  set xrange [0:1.45 * STATS_max]
  set yrange [6.5:-0.5]
  plot rows(clients) using (0):0:(0):figure:($0 - 0.35):($0 + 0.35):(color(strcol(3))):ytic(3) with boxxyerror linecolor rgb variable, \
       rows(clients) using figure:0:(strcol(figure)) with labels left offset 0.3,0
}
unset multiplot
