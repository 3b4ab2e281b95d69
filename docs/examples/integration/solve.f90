! Calls only LAPACK. The overlay takes dgesv itself.
program solve
  implicit none
  integer, parameter :: n = 200
  double precision, allocatable :: a(:, :)
  double precision :: x(n)
  integer :: pivots(n), info, i

  allocate (a(n, n))
  call random_number(a)
  do i = 1, n
    a(i, i) = a(i, i) + n
  end do
  x = sum(a, dim=2)

  call dgesv(n, 1, a, n, pivots, x, n, info)
  if (info /= 0 .or. .not. all(abs(x - 1) < 1d-11)) error stop 'wrong'
  print '(a)', 'correct'
end program
