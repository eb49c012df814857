eval terminal(580, 1)
eval log_axes
set xlabel 'grazing gap / size'
set xrange [1e-8:0.2]
set xtics 100
set ylabel 'share of the rays, %'
set yrange [10**floor(log10(bottom) - 0.01):150]
eval lines
