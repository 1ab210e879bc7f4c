package model

// Rounding is the relative error that a sum of times is taken to have gathered.
// Times closer than that count as equal wherever a job must fit exactly, so that
// 0.1 s and 0.2 s fill a gap of 0.3 s just as 1 s and 2 s fill one of 3 s.
const Rounding = 0x1p-45

// Padded returns the latest time that equals this one but for Rounding.
func Padded(time float64) float64 { return float64(time * (1 + Rounding)) }
