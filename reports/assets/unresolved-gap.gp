eval terminal(580, 3)
set output name.'.svg'
set logscale x
set format x '%g'
set xlabel 'gap'
set ylabel 'share unresolved'
set xrange [7e-6:0.15]
set yrange [-0.03:1.03]
plot for [i = 1:series] data using 1:i+1 with linespoints linetype style(i)
