generator_sources = files('generator.c')
