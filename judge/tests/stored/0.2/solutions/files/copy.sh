cat task.in > task.out
