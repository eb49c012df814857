eval terminal(580, 2)
set output name.'.svg'
set logscale xy
set format xy '%g'
set xlabel 'grazing gap / size'
set ylabel 'worst error / bound'
set xrange [1e-8:0.2]
set yrange [1e-3:top > 10 ? 10**ceil(log10(top)) : 10]
set xtics 100
set arrow from graph 0, first 1 to graph 1, first 1 nohead dashtype 2 linewidth 1.5 front
plot for [i = 1:series] data using 1:i+1 with linespoints linetype style(i)
