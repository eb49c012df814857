eval terminal(1150, 4)
set output name.'.svg'
set logscale xy
set format xy '%g'
set xlabel 'gap'
set ylabel 'ns a ray'
set xrange [7e-6:0.15]
plot for [i = 1:series] data using 1:i+1 with linespoints linetype style(i)
