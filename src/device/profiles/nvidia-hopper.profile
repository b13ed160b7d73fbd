vkprim-profile 1
end
