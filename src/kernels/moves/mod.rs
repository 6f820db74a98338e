//! Engines for solitaire, the taquin and the baguenaudier.
