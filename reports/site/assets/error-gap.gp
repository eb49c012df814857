eval terminal(580, 2)
eval log_axes
set xlabel 'grazing gap / size'
set xrange [1e-8:0.2]
set xtics 100
set ylabel 'worst error / bound'
set yrange [1e-3:top > 10 ? 10**ceil(log10(top)) : 10]
eval bound
eval lines
